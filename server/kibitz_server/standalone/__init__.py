"""The process that `kibitz serve` runs. Only here is anything process-wide changed."""
