"""Documents of every format to one fleet model."""
