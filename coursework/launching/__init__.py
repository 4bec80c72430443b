"""What a launch finds or makes: the course, the member, the activity or its copy, and a visit."""
