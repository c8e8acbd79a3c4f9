"""What the pages and the HTML report both show: charts and sentences."""
