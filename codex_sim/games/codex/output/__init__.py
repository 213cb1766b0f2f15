"""What a game shows: columns, report topics, views and encodings."""
