public class IntStack {
    private int[] values = new int[16];
    private int size;

    public void push(int value) {
        if (size == values.length) return;
        values[size++] = value;
    }

    public int pop() {
        if (size == 0) throw new IllegalStateException("the stack is empty");
        return values[--size];
    }

    public int size() {
        return size;
    }
}
