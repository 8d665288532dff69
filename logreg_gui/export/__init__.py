"""Results as text: tables, reports and scripts."""
