"""What the load, fault and page drills share: a throwaway install, a school, its people, and the checks."""
