"""Puts one workload on Kibitz and on other servers in turn, over loopback, and compares what each spends."""
