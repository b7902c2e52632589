"""A board in use: games, their journals and saves, and the loop that feeds them."""
