from chartloom_jobs.cli import main

main()
