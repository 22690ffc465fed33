"""What a manager settles for the whole desk: working hours, the target for a reply, and topics."""
