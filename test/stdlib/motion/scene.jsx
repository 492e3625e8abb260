import { Easing, interpolate, Sequence, spring, useFrame, useTime } from "glove/motion";
import { useEffect, useRef, useState } from "react";

const bar = (row, background) => ({ position: "absolute", left: 0, top: row * 10, height: 10, background });

function Late() {
  return <div style={{ ...bar(7, "blue"), width: 10 + useFrame() * 10 }} />;
}

/** Each row is a bar that grows by 100 pixels a second, by another means. Below them is text that chance and the clock write. */
export default function Scene() {
  const [ticks, setTicks] = useState(0);
  const [grown, setGrown] = useState(false);
  const [ended, setEnded] = useState(false);
  const [start] = useState(Date.now());
  const painted = useRef();
  useEffect(() => {
    setInterval(() => setTicks((count) => count + 5), 50);
    setGrown(true);
    const paint = (time) => {
      painted.current.style.width = `${time / 10}px`;
      requestAnimationFrame(paint);
    };
    requestAnimationFrame(paint);
  }, []);
  const time = useTime();
  return (
    <>
      <style>{"@keyframes grow { from { transform: scaleX(0) } } @keyframes spin { to { rotate: 1turn } }"}</style>
      <div style={{ ...bar(0, "red"), width: interpolate(time, [0, 1], [0, 100]) }} />
      <div style={{ ...bar(1, "blue"), width: 100, transformOrigin: "left", animation: "grow 1s linear" }} />
      <div style={{ ...bar(2, "red"), width: grown ? 100 : 0, transition: "width 1s linear" }} />
      <div style={{ ...bar(3, "blue"), width: ticks }} />
      <div style={bar(4, "red")} ref={painted} />
      <div style={{ ...bar(5, "blue"), width: (Date.now() - start) / 10 }} />
      <svg style={bar(6)} width="100" height="10" role="presentation">
        <rect height="10" fill="red">
          <animate attributeName="width" from="0" to="100" dur="1s" />
        </rect>
      </svg>
      <Sequence from={2} durationInFrames={2}>
        <Late />
      </Sequence>
      <div
        style={{ ...bar(8, "red"), width: ended ? 10 : 0, animation: "grow 0.3s" }}
        onAnimationEnd={() => setEnded(true)}
      />
      <div
        style={{ ...bar(2, "teal"), left: 150, width: 30, height: 30, animation: "spin 3s", scale: `${spring(time)}` }}
      />
      <div style={{ ...bar(9), fontSize: 10, opacity: interpolate(time, [0, 0.5], [0.3, 1], { easing: Easing.out }) }}>
        {Math.random().toFixed(6)} {crypto.randomUUID().slice(0, 8)} {performance.now()} {new Date().toISOString()}
      </div>
    </>
  );
}
