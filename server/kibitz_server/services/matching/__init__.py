"""From a ticket to a match. A ticket passes through `tickets`, `matchmaker`, `claims` and `matches`, in that order.

`pool_sweeper` finishes what a process that died left undone.
"""
