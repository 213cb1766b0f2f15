from codex_sim.cli import main

main()
