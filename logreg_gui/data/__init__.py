"""Tables: samples, generators and readers."""
