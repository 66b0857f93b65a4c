"""From the user's file to the rows that every other page works on."""
