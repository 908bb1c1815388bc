mod dodge;
