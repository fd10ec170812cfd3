"""What the workers of each job do. Stages import no Ray, so they run in a test or a notebook as they are."""
