"""What `kibitz new` writes."""
