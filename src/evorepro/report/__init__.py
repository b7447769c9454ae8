"""From the ledger to a page, tables and figures."""
