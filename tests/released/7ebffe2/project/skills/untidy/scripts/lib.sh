clear_pool() {
  zpool clear tank
}
