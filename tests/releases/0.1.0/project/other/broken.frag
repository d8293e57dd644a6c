void main() { oops }
