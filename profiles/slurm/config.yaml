# snakemake --profile profiles/slurm. docs/cluster.md explains these, and what to add for your site.
executor: slurm
jobs: 50
# A Slurm job has one CPU, and works through several batches in turn.
cores: 1
groups: {simulate: batches}
group-components: {batches: 5}
keep-going: true
latency-wait: 60  # a shared file system may show a new file late
slurm-status-command: squeue  # sacct needs accounting, and without it a failed job is never seen
