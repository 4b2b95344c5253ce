from ewcheck._launch import main

main()
