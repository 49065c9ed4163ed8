"""Data: the text of each rule, and the catalogue of commands and APIs."""
