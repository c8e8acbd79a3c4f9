"""What pages share: widgets, charts, the browser components and the routes that those call."""
