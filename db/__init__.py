"""The store: tables, connections and queries. It imports nothing else of Regrade's."""
