from hypothesis import settings

# Compiling makes a first example slow, and a fixed seed makes a failure repeat.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
