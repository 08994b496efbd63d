# The server and the page of `evolve`.
