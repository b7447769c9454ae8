"""From runs to numbers: summaries, tests, landscapes, verdicts, and the ledger that holds them."""
