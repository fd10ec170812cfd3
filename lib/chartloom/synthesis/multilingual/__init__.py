"""Chart2NCode: a picture with equivalent scripts in Python, R and LaTeX, each of them run and read back."""
