"""One room in the memory of one process, kept in step with its journal, and the work that its entries set off."""
