# More runs of the papers, reusing the default's, and the follow-up studies.
name: full
runs: {khor2007: 1000, rand2005: 300}
follow_ups: true
