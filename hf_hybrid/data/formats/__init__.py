"""One module for each file format. A reader takes a `Source` and yields `Record`s."""
