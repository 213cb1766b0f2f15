"""Plans shards, plays them on threads or a cluster, and stores and opens runs."""
