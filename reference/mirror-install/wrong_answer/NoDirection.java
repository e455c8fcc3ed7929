// Mistake: a cell counts as seen whichever way the light was going, so beams cannot cross.
import java.util.PriorityQueue;
import java.util.Scanner;

public class NoDirection {
    static final int[] DR = {-1, 0, 1, 0}, DC = {0, 1, 0, -1};

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        String house = "";
        for (int r = 0; r < n; r++) house += in.next();
        int start = house.indexOf('#'), goal = house.lastIndexOf('#');
        boolean[] seen = new boolean[n * n];
        PriorityQueue<int[]> queue = new PriorityQueue<>((a, b) -> a[2] - b[2]);
        for (int d = 0; d < 4; d++) queue.add(new int[] {start, d, 0});
        while (!queue.isEmpty() && queue.peek()[0] != goal) {
            int[] state = queue.poll();
            int cell = state[0], d = state[1], mirrors = state[2];
            int r = cell / n + DR[d], c = cell % n + DC[d], next = r * n + c;
            if (r < 0 || r >= n || c < 0 || c >= n || house.charAt(next) == '*') continue;
            if (seen[next]) continue;
            seen[next] = true;
            queue.add(new int[] {next, d, mirrors});
            if (house.charAt(next) != '!') continue;
            queue.add(new int[] {next, (d + 1) % 4, mirrors + 1});
            queue.add(new int[] {next, (d + 3) % 4, mirrors + 1});
        }
        System.out.println(queue.isEmpty() ? -1 : queue.peek()[2]);
    }
}
