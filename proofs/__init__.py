"""The statements of Vorontsov 2009 and Frey 2013, each with its expected verdict."""
