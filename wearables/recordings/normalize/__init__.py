"""From the bytes of a file to records. No Django here, so other processes can run it."""
