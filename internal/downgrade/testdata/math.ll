; The intrinsics of floating point that LLVM 14 lacks, on each pair of some values.
target triple = "x86_64-pc-linux-gnu"

@format = private constant [7 x i8] c"%.12g\0A\00"
@values = constant [8 x double] [double 0.0, double -0.0, double 2.75, double -1000.5, double 0x7FF0000000000000,
  double 0xFFF0000000000000, double 0x7FF8000000000000, double 0x7FF4000000000000]

declare i32 @printf(ptr, ...)
declare double @frexp(double, ptr)

; Every NaN prints alike.
define void @print(double %x) {
  %isNaN = fcmp uno double %x, %x
  %shown = select i1 %isNaN, double 0x7FF8000000000000, double %x
  call i32 (ptr, ...) @printf(ptr @format, double %shown)
  ret void
}

define void @printFloat(float %x) {
  %wide = fpext float %x to double
  call void @print(double %wide)
  ret void
}

define void @extremes(double %x, double %y, <2 x float> %xy) {
  %least = call double @llvm.minimumnum.f64(double %x, double %y)
  call void @print(double %least)
  %most = call double @llvm.maximumnum.f64(double %x, double %y)
  call void @print(double %most)
  %yx = shufflevector <2 x float> %xy, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %lanes = call <2 x float> @llvm.maximumnum.v2f32(<2 x float> %xy, <2 x float> %yx)
  %lane = extractelement <2 x float> %lanes, i32 1
  call void @printFloat(float %lane)
  ret void
}

define void @pairs(double %x, <2 x float> %xy) {
  %parts = call { double, double } @llvm.modf.f64(double %x)
  %fraction = extractvalue { double, double } %parts, 0
  call void @print(double %fraction)
  %whole = extractvalue { double, double } %parts, 1
  call void @print(double %whole)

  %circle = call { double, double } @llvm.sincos.f64(double %x)
  %sine = extractvalue { double, double } %circle, 0
  call void @print(double %sine)
  %cosine = extractvalue { double, double } %circle, 1
  call void @print(double %cosine)

  %split = call { double, i32 } @llvm.frexp.f64.i32(double %x)
  %mantissa = extractvalue { double, i32 } %split, 0
  call void @print(double %mantissa)
  %exponent = extractvalue { double, i32 } %split, 1
  %again = call double @llvm.ldexp.f64.i32(double %mantissa, i32 %exponent)
  call void @print(double %again)

  %laneParts = call { <2 x float>, <2 x float> } @llvm.modf.v2f32(<2 x float> %xy)
  %wholes = extractvalue { <2 x float>, <2 x float> } %laneParts, 1
  %slopes = call <2 x float> @llvm.tanh.v2f32(<2 x float> %wholes)
  %slope = extractelement <2 x float> %slopes, i32 1
  call void @printFloat(float %slope)
  ret void
}

define i32 @main() {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %i = udiv i32 %n, 8
  %j = urem i32 %n, 8
  %atX = getelementptr double, ptr @values, i32 %i
  %atY = getelementptr double, ptr @values, i32 %j
  %x = load double, ptr %atX
  %y = load double, ptr %atY
  %first = insertelement <2 x double> poison, double %x, i32 0
  %both = insertelement <2 x double> %first, double %y, i32 1
  %xy = fptrunc <2 x double> %both to <2 x float>
  call void @extremes(double %x, double %y, <2 x float> %xy)
  call void @pairs(double %x, <2 x float> %xy)
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
