import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class HiddenTest {
    @Test
    void holdsThousands() {
        IntStack stack = new IntStack();
        for (int value = 0; value < 5000; value++) stack.push(value);
        for (int value = 4999; value >= 0; value--) assertEquals(value, stack.pop());
    }
}
