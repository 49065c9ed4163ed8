skills:
  - name: pool_status
    description: Show the state of a pool.
    command: zpool status {pool}
    requires_confirmation: true
    parameters:
      - name: pool
        type: string
        description: The pool.
        required: true
  - name: each_disk
    description: Needs a shell, so it is not converted.
    command: for disk in a b; do echo $disk; done
