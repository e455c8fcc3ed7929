import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntStackTest {
    private final IntStack stack = new IntStack();

    @Test
    void popsTheLastFirst() {
        stack.push(1);
        stack.push(2);
        assertEquals(2, stack.pop(), "the first pop");
        assertEquals(1, stack.pop(), "the second pop");
    }

    @Test
    void refusesToPopNothing() {
        assertThrows(IllegalStateException.class, stack::pop);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 20})
    void countsItsValues(int count) {
        for (int value = 0; value < count; value++) stack.push(value);
        assertEquals(count, stack.size(), "the size after " + count + " pushes");
    }
}
