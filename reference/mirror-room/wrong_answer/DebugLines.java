// Mistake: a line that was printed for debugging is still in the output.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.BitSet;

public class DebugLines {
    // Up, right, down, left.
    static final int[] DR = {-1, 0, 1, 0}, DC = {0, 1, 0, -1};

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int rooms = Integer.parseInt(in.readLine().trim());
        for (int k = 1; k <= rooms; k++) {
            int n = Integer.parseInt(in.readLine().trim());
            String[] room = new String[n];
            for (int r = 0; r < n; r++) room[r] = in.readLine();
            BitSet touched = new BitSet(n * n);
            for (int r = 0, c = 0, d = 1; 0 <= r && r < n && 0 <= c && c < n; r += DR[d], c += DC[d]) {
                char cell = room[r].charAt(c);
                if (cell == '0') continue;
                touched.set(r * n + c);
                d ^= cell == '1' ? 1 : 3;
            }
            System.out.println("n = " + n);
            System.out.println("Case #" + k);
            System.out.println(touched.cardinality());
        }
    }
}
