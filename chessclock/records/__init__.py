"""What is kept of a game: the journal, the results file and the exports."""
