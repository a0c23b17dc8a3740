// Gives a replayed page the time of its capture. It is a bundle of its own.

/** @param {number} milliseconds */
function setClockBack(milliseconds) {
  const RealDate = Date;
  const realNow = RealDate.now;
  const now = () => realNow() - milliseconds;
  RealDate.now = new Proxy(realNow, { apply: now });
  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => `${new RealDate(now())}`,
    construct: (native, args, subclass) => Reflect.construct(native, args.length ? args : [now()], subclass),
  });
  const origin = performance.timeOrigin - milliseconds;
  Object.defineProperty(Performance.prototype, "timeOrigin", { get: () => origin });
  const format = Object.getOwnPropertyDescriptor(Intl.DateTimeFormat.prototype, "format")?.get;
  Object.defineProperty(Intl.DateTimeFormat.prototype, "format", {
    get() {
      const bound = format?.call(this);
      return (date = now()) => bound(date);
    },
  });
}
