"""Redis and Redis Cluster as stores."""
