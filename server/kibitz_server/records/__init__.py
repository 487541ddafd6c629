"""What is kept about rooms outside their journals, in the store's tables. Writing a row twice does no harm."""
