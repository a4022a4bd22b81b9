"""Moving history in and out: Oura's own files, and this server's export."""
