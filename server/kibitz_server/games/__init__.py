"""The games that a server has, and the outside services that they may use."""
