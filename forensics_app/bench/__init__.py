"""Speed suites, each imported only when it runs."""
