"""Facts and CEL policies to findings."""
