"""The clock as a value: controls, rules, commands and state. No I/O."""
