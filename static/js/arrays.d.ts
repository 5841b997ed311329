interface Array<T> {
  /** tsc takes `list[0]` to exist. This makes it take the last item to exist as well. */
  at(index: -1): T;
}
